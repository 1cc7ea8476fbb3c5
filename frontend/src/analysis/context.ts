import { createContext, use } from "react";
import { useSearchParams } from "react-router";
import type { Api } from "../api/client";
import type { View } from "../api/queries";

export interface Finished {
  analysis: Api<"Analysis">;
  result: Api<"Result">;
  contents: Api<"Contents">;
  /** The split on show. */
  k: number;
  /** The split that files are saved at. There is none where the verdict has no groups and the user has chosen none. */
  savedK?: number;
  /** Opens the figure of one feature, or one gene set, across the groups. */
  showDetail: (detail: Detail) => void;
}

export interface Detail {
  kind: "feature" | "gene_set";
  id: string;
  name: string;
}

export const figureOfOne = (kind: Detail["kind"], { figures }: Api<"Contents">) =>
  figures.find(({ controls }) => controls.length === 1 && controls[0]?.name === kind);

export const FinishedContext = createContext<Finished | null>(null);

export const useFinished = () => use(FinishedContext)!;

/** The tab, k and each control live in the address, so that a reload, the back button and a link keep the place. */
export function usePlace() {
  const [place, setPlace] = useSearchParams();
  function go(change: Record<string, string | string[] | undefined>) {
    // From the address itself: `place` is stale while the last change is still being drawn.
    const next = new URLSearchParams(location.hash.split("?")[1]);
    for (const [name, values] of Object.entries(change)) {
      next.delete(name);
      for (const value of [values ?? []].flat()) next.append(name, value);
    }
    // Stepping through k should not fill the back button.
    setPlace(next, { replace: !change.tab });
  }
  return [place, go] as const;
}

/** The values chosen with a control, without any that are no longer on offer. */
export function chosenWith({ name, kind, options }: Api<"ControlInfo">, place: URLSearchParams): string[] {
  const isListed = kind === "choice" || kind === "choices";
  return place.getAll(name).filter((chosen) => !isListed || options.some(({ value }) => value === chosen));
}

/** What to ask the server for, to get a figure or a table as the address has it. */
export function useView({ by_k, controls }: Api<"FigureInfo"> | Api<"TableInfo">): View {
  const { k } = useFinished();
  const [place] = usePlace();
  const choices = controls.map((control) => [control.name, chosenWith(control, place)] as const);
  return { ...Object.fromEntries(choices.filter(([, values]) => values.length)), k: by_k ? k : undefined };
}
