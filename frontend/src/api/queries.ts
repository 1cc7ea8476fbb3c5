import { notifications } from "@mantine/notifications";
import { keepPreviousData, MutationCache, QueryClient, queryOptions, replaceEqualDeep } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Figure } from "../figures/plotly";
import type { Schema } from "../form/schema";
import { ApiError, at, body, client, NO_ANSWER, type Api, type Job, type JobKind } from "./client";
import type { operations } from "./schema";

export type View = NonNullable<operations["get_figure"]["parameters"]["query"]>;
export type TableQuery = NonNullable<operations["get_table"]["parameters"]["query"]>;

/** For a mutation whose error is shown beside its form, and so needs no notification. */
export const SHOWN_IN_PLACE = { meta: { inPlace: true } };

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      // A result never changes. What does change says so below.
      staleTime: Infinity,
      // A server on this computer answers even where the browser is offline.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.code === NO_ANSWER,
    },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError: ({ message }, _variables, _context, { meta }) => {
      if (meta?.inPlace) return;
      notifications.show({ color: "red", message, autoClose: 10_000, closeButtonProps: { "aria-label": "Dismiss" } });
    },
  }),
});

export const isActive = (job?: Pick<Job, "status">) => job?.status === "queued" || job?.status === "running";

export const sessionQuery = queryOptions({ queryKey: ["session"], queryFn: () => body(client.GET("/api/v1/session")) });

export type Models = Record<"Spec" | "Grid" | "ReadOptions", Schema>;

/** The JSON schemas from which the forms are made. */
export const modelsQuery = queryOptions({
  queryKey: ["models"],
  queryFn: async () => {
    const request = client.GET("/api/v1/openapi.json" as never, {} as never);
    const document = (await body(request)) as { components: { schemas: object } };
    return document.components.schemas as Models;
  },
});

export const examplesQuery = queryOptions({
  queryKey: ["examples"],
  queryFn: () => body(client.GET("/api/v1/examples")),
});

export const datasetsQuery = queryOptions({
  queryKey: ["datasets"],
  queryFn: () => body(client.GET("/api/v1/datasets")),
  staleTime: 0,
});

export const datasetQuery = (id: string) =>
  queryOptions({ queryKey: ["datasets", id], queryFn: () => body(client.GET("/api/v1/datasets/{id}", at(id))) });

/** Takes note of a data set that has just been read. */
export function keepDataset(dataset: Api<"Dataset">) {
  cache.setQueryData(datasetQuery(dataset.id).queryKey, dataset);
  return cache.invalidateQueries({ ...datasetsQuery, exact: true });
}

export const jobsQuery = (kind: JobKind) =>
  queryOptions({
    queryKey: [kind],
    queryFn: (): Promise<Job[]> => body(client.GET(`/api/v1/${kind}`)),
    staleTime: 0,
    refetchInterval: ({ state }) => state.data?.some(isActive) && 2000,
  });

export const jobQuery = <Kind extends Job>(kind: JobKind, id: string) =>
  queryOptions({
    queryKey: [kind, id],
    queryFn: () => body(client.GET(`/api/v1/${kind}/{id}`, at(id))) as Promise<Kind>,
    staleTime: 5000,
    // News of a job comes by stream, poll and reply, in any order. A late word must not restart one that has ended.
    structuralSharing: (held, news) =>
      held && !isActive(held as Job) && isActive(news as Job) ? held : replaceEqualDeep(held, news),
  });

/** The key of everything that shows an analysis, and so has to be fetched again when its display changes. */
export const shown = (id: string, ...what: unknown[]) => ["shown", id, ...what];

/** The contents come first, because a figure or a choice that is on show may have left them. See `useRedrawn`. */
export async function redraw(id: string) {
  await cache.cancelQueries({ queryKey: shown(id) });
  await cache.invalidateQueries({ queryKey: shown(id), refetchType: "none" });
  await cache.refetchQueries({ queryKey: shown(id, "result"), type: "active" });
}

/** Once the contents that arrived at this time are on the screen, fetches afresh whatever is still shown. */
export function useRedrawn(id: string, arrivedAt: number) {
  useEffect(() => {
    const outdated = { queryKey: shown(id), stale: true };
    cache.removeQueries({ ...outdated, predicate: (query) => !query.getObserversCount() });
    void cache.refetchQueries({ ...outdated, type: "active" }, { cancelRefetch: false });
  }, [id, arrivedAt]);
}

export const resultQuery = (id: string) =>
  queryOptions({
    queryKey: shown(id, "result"),
    queryFn: async () => {
      const [result, contents] = await Promise.all([
        body(client.GET("/api/v1/analyses/{id}/result", at(id))),
        body(client.GET("/api/v1/analyses/{id}/contents", at(id))),
      ]);
      return { result, contents };
    },
  });

export const figureQuery = (id: string, name: string, query: View) =>
  queryOptions({
    queryKey: shown(id, "figure", name, query),
    queryFn: ({ signal }) => {
      const params = { path: { id, name }, query };
      return body(client.GET("/api/v1/analyses/{id}/figures/{name}", { params, signal })) as Promise<Figure>;
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 60_000,
  });

export const tableQuery = (id: string, name: string, query: TableQuery) =>
  queryOptions({
    queryKey: shown(id, "table", name, query),
    queryFn: ({ signal }) =>
      body(client.GET("/api/v1/analyses/{id}/tables/{name}", { params: { path: { id, name }, query }, signal })),
    placeholderData: keepPreviousData,
  });
