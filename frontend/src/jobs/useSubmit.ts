import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { useNavigate } from "react-router";
import type { Job, JobKind } from "../api/client";
import { cache, SHOWN_IN_PLACE } from "../api/queries";
import { useArrival } from "../api/useArrival";

/** Queues a job and opens its page. */
export function useSubmit<Request = void>(kind: JobKind, submit: (request: Request) => Promise<Job>) {
  const navigate = useNavigate();
  // A second click can come before a button has been drawn as busy, or while the job's page is being opened.
  const sent = useRef(false);
  const mutation = useMutation({
    ...SHOWN_IN_PLACE,
    mutationFn: submit,
    onSuccess: useArrival((job: Job) => {
      cache.setQueryData([kind, job.id], job);
      return navigate(`/${kind}/${job.id}`);
    }),
    onError: () => void (sent.current = false),
  });
  function start(request: Request) {
    if (sent.current) return;
    sent.current = true;
    mutation.mutate(request);
  }
  return { ...mutation, start };
}
