import { useMutation } from "@tanstack/react-query";
import { at, body, client, type Api, type Display } from "../api/client";
import { cache, redraw, SHOWN_IN_PLACE } from "../api/queries";

/** Changes how an analysis is shown. The server keeps that, and every figure, table, file and link follows it. */
export const useDisplay = ({ id }: Api<"Analysis">) =>
  useMutation({
    ...SHOWN_IN_PLACE,
    // One after another, so that the last change stands.
    scope: { id },
    mutationFn: (display: Display) => body(client.PATCH("/api/v1/analyses/{id}", { ...at(id), body: { display } })),
    onSuccess: (changed) => {
      cache.setQueryData(["analyses", id], changed);
      void cache.invalidateQueries({ queryKey: ["analyses"], exact: true });
      return redraw(id);
    },
  });
