import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { at, body, client, type Api } from "../api/client";
import { keepDataset } from "../api/queries";
import { useArrival } from "../api/useArrival";

/** The form for several layers. `source` is the data set that they came out of. */
export function layersLink(layers: { id: string }[], source?: Api<"Dataset">) {
  const query = new URLSearchParams(layers.map(({ id }) => ["layer", id]));
  if (source) query.set("of", source.id);
  return `/layers?${query}`;
}

/** Makes a data set of each layer that one offers, and opens their form. */
export function useLayers() {
  const navigate = useNavigate();
  const open = useArrival(({ link }: { name: string; link: string }) => navigate(link));
  return useMutation({
    mutationFn: ({ id }: Api<"Dataset">) => body(client.POST("/api/v1/datasets/{id}/layers", { ...at(id), body: {} })),
    onSuccess: (layers, source) => {
      for (const layer of layers) void keepDataset(layer);
      return open({ name: source.name, link: layersLink(layers, source) });
    },
  });
}
