import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import type { Job, JobKind } from "../api/client";
import { modelsQuery } from "../api/queries";
import { PageTitle } from "../components/PageTitle";
import { date } from "../words";
import { describeJob } from "./description";
import { ItemMenu } from "./ItemMenu";

export function JobTitle({ kind, job, children }: { kind: JobKind; job: Job; children?: ReactNode }) {
  const { search } = useLocation();
  const navigate = useNavigate();
  const model = useQuery(modelsQuery).data?.Spec;
  const parts = [describeJob(job, model), date(job.created_at), !job.mine && "Shared with you"];
  return (
    <PageTitle title={job.name} text={parts.filter(Boolean).join(" · ")}>
      {children}
      {job.mine && (
        <ItemMenu
          kind={kind}
          item={job}
          variant="default"
          onMoved={(moved) => navigate(`/${kind}/${moved}${search}`, { replace: true })}
          onDeleted={() => navigate("/history", { replace: true })}
        />
      )}
    </PageTitle>
  );
}
