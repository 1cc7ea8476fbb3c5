import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Actions } from "../analysis/Actions";
import { FinishedContext, usePlace, type Detail } from "../analysis/context";
import { DetailDialog } from "../analysis/DetailDialog";
import { Results } from "../analysis/Results";
import type { Api } from "../api/client";
import { resultQuery, useRedrawn } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { loadPlotly } from "../figures/plotly";
import { JobFrame } from "../jobs/JobFrame";
import { JobTitle } from "../jobs/JobTitle";

export function AnalysisPage() {
  // Plotly arrives while the analysis runs.
  useEffect(() => void loadPlotly(), []);
  return (
    <JobFrame<Api<"Analysis">> kind="analyses">
      {(analysis) => <Done key={analysis.created_at} analysis={analysis} />}
    </JobFrame>
  );
}

function Done({ analysis }: { analysis: Api<"Analysis"> }) {
  // Withdrawing the link changes the id and nothing else, so what is on show stays.
  const query = useQuery({ ...resultQuery(analysis.id), placeholderData: (previous) => previous });
  useRedrawn(analysis.id, query.dataUpdatedAt);
  const [place] = usePlace();
  const [detail, showDetail] = useState<Detail>();
  return (
    <Loaded query={query}>
      {({ result, contents }) => {
        const chosen = result.ks.find((tried) => tried === Number(place.get("k")));
        const k = chosen ?? result.best_k;
        const savedK = result.k === 1 ? chosen : k;
        return (
          <FinishedContext value={{ analysis, result, contents, k, savedK, showDetail }}>
            <Stack>
              <JobTitle kind="analyses" job={analysis}>
                <Actions />
              </JobTitle>
              <Results />
            </Stack>
            {detail && <DetailDialog detail={detail} onClose={() => showDetail(undefined)} />}
          </FinishedContext>
        );
      }}
    </Loaded>
  );
}
