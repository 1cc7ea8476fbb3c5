import { Paper, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { ApiError, type Job, type JobKind } from "../api/client";
import { isActive } from "../api/queries";
import { useJob } from "../api/useJob";
import { Loaded } from "../components/Loaded";
import { NotFound } from "../shell/Failures";
import { JobTitle } from "./JobTitle";
import { Ended, Running } from "./Unfinished";

/** The page of the job in the address: its progress until it is done, and then its children. */
export function JobFrame<Kind extends Job>({ kind, children }: { kind: JobKind; children: (job: Kind) => ReactNode }) {
  const { id = "" } = useParams();
  const query = useJob<Kind>(kind, id);
  if (query.error instanceof ApiError && query.error.code === "not_found")
    return <NotFound text={query.error.message} />;
  return (
    <Loaded query={query}>
      {(job) =>
        job.status === "done" ? (
          children(job)
        ) : (
          <Stack>
            <JobTitle kind={kind} job={job} />
            <Paper withBorder>
              {isActive(job) ? (
                <Running kind={kind} job={job} silent={query.failureCount > 0 || query.isError} />
              ) : (
                <Ended job={job} />
              )}
            </Paper>
          </Stack>
        )
      }
    </Loaded>
  );
}
