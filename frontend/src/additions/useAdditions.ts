import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { useFinished } from "../analysis/context";
import { at, body, client, type Api } from "../api/client";
import { cache, isActive, redraw, SHOWN_IN_PLACE } from "../api/queries";

export type Addition = Api<"Addition">;

const LIST = ["additions"];
const POLL_MS = 700;

/** The work that was added to this analysis after it ran: other methods, new samples and second cohorts. */
export function useAdditions() {
  const { id } = useFinished().analysis;
  return useQuery({
    queryKey: [...LIST, id],
    queryFn: () => body(client.GET("/api/v1/analyses/{id}/additions", at(id))),
    staleTime: 5000,
    refetchInterval: ({ state }) => state.data?.some(isActive) && POLL_MS,
  });
}

/** A finished addition brings figures and tables of its own, and a deleted one takes them away. */
export function useRedrawForAdditions() {
  const { id } = useFinished().analysis;
  const done = useAdditions()
    .data?.flatMap(({ status, name, created_at }) => (status === "done" ? `${created_at} ${name}` : []))
    .join();
  const drawn = useRef(done);
  useEffect(() => {
    if (done === undefined) return;
    if (drawn.current !== undefined && drawn.current !== done) void redraw(id);
    drawn.current = done;
  }, [done, id]);
}

export const useAdditionChange = <Request = void>(mutationFn: (request: Request) => Promise<unknown>) =>
  useMutation({ ...SHOWN_IN_PLACE, mutationFn, onSuccess: () => cache.invalidateQueries({ queryKey: LIST }) });
