import { useIsMutating } from "@tanstack/react-query";
import type { Api } from "../api/client";
import { changed, type Schema, type Values } from "../form/schema";
import { useDraft } from "../form/useKept";
import { REREADING } from "./useReread";

export interface Corrections {
  /** The reading options as the form shows them. */
  values: Values;
  /** Whether those differ from the ones that the data set was read with. */
  unapplied: boolean;
  /** With no values, goes back to those that it was read with. */
  change: (values?: Values) => void;
}

/** Corrections that have been typed for each data set, and why a run has to wait for them. */
export function useCorrections(datasets: Api<"Dataset">[], model: Schema) {
  const [typed, setTyped] = useDraft<Record<string, Values | undefined>>("corrections", {});
  const rereading = useIsMutating({ mutationKey: REREADING }) > 0;
  const settings = (values: Values) => JSON.stringify(Object.entries(changed(model, values)).sort());

  function correctionsOf({ id, preview: { reading } }: Api<"Dataset">): Corrections {
    const values = typed[id] ?? reading.options;
    return {
      values,
      unapplied: settings(values) !== settings(reading.options),
      change: (next) => setTyped((all) => ({ ...all, [id]: next })),
    };
  }

  const obstacles = rereading
    ? ["Wait until the files have been read."]
    : datasets
        .filter((dataset) => correctionsOf(dataset).unapplied)
        .map(({ name }) => `A correction to the reading of ${name} is not applied. Press Read again, or Discard.`);
  return { correctionsOf, obstacles };
}
