import { useMutation } from "@tanstack/react-query";
import { at, body, client, type Api, type Display } from "../api/client";
import { cache, redraw, SHOWN_IN_PLACE } from "../api/queries";

type Analysis = Api<"Analysis">;

/** A change to how an analysis is shown. The server keeps it, and every figure, table, file and link follows. */
export const useChange = <Asked>({ id }: Analysis, mutationFn: (asked: Asked) => Promise<Analysis>) =>
  useMutation({
    ...SHOWN_IN_PLACE,
    // One after another, so that the last change stands.
    scope: { id },
    mutationFn,
    onSuccess: (changed) => {
      cache.setQueryData(["analyses", id], changed);
      void cache.invalidateQueries({ queryKey: ["analyses"], exact: true });
      return redraw(id);
    },
  });

export const useDisplay = (analysis: Analysis) =>
  useChange(analysis, (display: Display) =>
    body(client.PATCH("/api/v1/analyses/{id}", { ...at(analysis.id), body: { display } })),
  );
