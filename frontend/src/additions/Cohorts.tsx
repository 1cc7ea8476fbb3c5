import { useQuery } from "@tanstack/react-query";
import { useFinished } from "../analysis/context";
import { modelsQuery } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { KeptCohorts } from "./KeptCohorts";
import { NewSamples } from "./NewSamples";
import { Predict } from "./Predict";

/** An owner's new samples are kept with the analysis. Someone who has its link can assign theirs, and keeps nothing. */
export function Cohorts() {
  const models = useQuery(modelsQuery);
  if (!useFinished().analysis.mine) return <Predict />;
  return (
    <>
      <Loaded query={models}>{(schemas) => <NewSamples schemas={schemas} />}</Loaded>
      <KeptCohorts />
    </>
  );
}
