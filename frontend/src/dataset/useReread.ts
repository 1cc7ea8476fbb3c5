import { useMutation } from "@tanstack/react-query";
import { useLocation, useNavigate } from "react-router";
import { at, body, client, multipart, type Api, type Job } from "../api/client";
import { cache, datasetQuery, jobsQuery, SHOWN_IN_PLACE } from "../api/queries";
import type { Values } from "../form/schema";

export const REREADING = ["rereading"];

const usesDataset = (job: Job, id: string) => ("grid" in job ? job.dataset_ids.includes(id) : job.dataset_id === id);

/** Reads a data set's files again. The new reading takes the old one's place, unless a job was run on that. */
export function useReread(old: Api<"Dataset">) {
  const navigate = useNavigate();
  const { search } = useLocation();
  return useMutation({
    ...SHOWN_IN_PLACE,
    mutationKey: REREADING,
    mutationFn: async (form: Values) => {
      const dataset = await body(
        client.POST("/api/v1/datasets/{id}/reading", { ...at(old.id), ...(await multipart(form)) }),
      );
      cache.setQueryData(datasetQuery(dataset.id).queryKey, dataset);
      const jobs = await Promise.all([
        cache.fetchQuery(jobsQuery("analyses")),
        cache.fetchQuery(jobsQuery("comparisons")),
      ]);
      if (old.mine && !jobs.flat().some((job) => usesDataset(job, old.id))) {
        await client.DELETE("/api/v1/datasets/{id}", at(old.id));
      }
      return dataset;
    },
    onSuccess: ({ id }) => navigate(`/datasets/${id}${search}`, { replace: true }),
  });
}
