import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { at, body, client, multipart, type Api } from "../api/client";
import { keepDataset, SHOWN_IN_PLACE } from "../api/queries";
import { useArrival } from "../api/useArrival";
import type { Values } from "../form/schema";

export const REREADING = ["rereading"];

/** Reads a data set's files again. It keeps its address, but someone who was only given the link gets a copy. */
export function useReread(old: Api<"Dataset">) {
  const navigate = useNavigate();
  const openCopy = useArrival(({ id }: Api<"Dataset">) => navigate(`/datasets/${id}`));
  return useMutation({
    ...SHOWN_IN_PLACE,
    mutationKey: REREADING,
    mutationFn: async (form: Values): Promise<Api<"Dataset">> => {
      const [path, request] = ["/api/v1/datasets/{id}/reading", { ...at(old.id), ...(await multipart(form)) }] as const;
      return old.mine ? body(client.PUT(path, request)) : body(client.POST(path, request));
    },
    onSuccess: (dataset) => {
      void keepDataset(dataset);
      if (!old.mine) openCopy(dataset);
    },
  });
}
