import { useMutation } from "@tanstack/react-query";
import { body, client, type Api } from "../api/client";
import { cache, datasetQuery, datasetsQuery } from "../api/queries";
import { useArrival } from "../api/useArrival";

/** Opens an example. One that the user has opened before is not stored a second time. */
export const useExample = (onSuccess: (dataset: Api<"Dataset">) => void) =>
  useMutation({
    mutationFn: async (name: string) => {
      const held = (await cache.fetchQuery(datasetsQuery)).find(({ example, layer }) => example === name && !layer);
      if (held) return cache.fetchQuery(datasetQuery(held.id));
      return body(client.POST("/api/v1/examples/{name}", { params: { path: { name } } }));
    },
    onSuccess: useArrival(onSuccess),
  });
