import { useFinished } from "../analysis/context";
import { at, body, client } from "../api/client";
import { useAdditionChange, type Addition } from "./useAdditions";

/** Assigns or validates these data sets at the k on show. With layers, their names are those of the layers. */
export function useNewCohort() {
  const { analysis, result, k } = useFinished();
  return useAdditionChange(
    ({ kind, dataset_ids, dataset_names }: Pick<Addition, "kind" | "dataset_ids" | "dataset_names">) => {
      const input = result.layers?.length
        ? { dataset_ids, layer_names: dataset_names }
        : { dataset_id: dataset_ids[0] };
      const request = { ...at(analysis.id), body: { ...input, k } };
      return body(
        client.POST(`/api/v1/analyses/{id}/${kind === "validation" ? "validations" : "predictions"}`, request),
      );
    },
  );
}
