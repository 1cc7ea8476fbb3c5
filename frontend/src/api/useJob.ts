import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Job, JobKind } from "./client";
import { cache, isActive, jobQuery } from "./queries";

/** A job, kept current until it ends. */
export function useJob<Kind extends Job>(kind: JobKind, id: string) {
  // A browser gives a stream up for good after one refusal, as while the server restarts. The slow poll outlasts that.
  const query = useQuery({
    ...jobQuery<Kind>(kind, id),
    refetchInterval: ({ state }) => isActive(state.data) && 3000,
  });
  const active = isActive(query.data);

  useEffect(() => {
    if (!active) return;
    const events = new EventSource(`/api/v1/${kind}/${encodeURIComponent(id)}/events`);
    events.onmessage = ({ data }: MessageEvent<string>) => cache.setQueryData([kind, id], JSON.parse(data));
    // The stream also breaks when the server stops, and asking is the way to find out.
    events.onerror = () => void cache.invalidateQueries({ queryKey: [kind, id] }, { cancelRefetch: false });
    return () => events.close();
  }, [active, kind, id]);

  return query;
}
