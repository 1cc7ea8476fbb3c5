import type { Job } from "../api/client";

/** The form that made a job, filled in as it was. There is none once its data are deleted, or for a guest. */
export function rerunLink(job: Job): string | undefined {
  const { id, dataset_ids, dataset_names } = job;
  if (dataset_ids.length < dataset_names.length) return;
  const form = "grid" in job ? "compare" : dataset_ids.length > 1 ? "layers" : `datasets/${dataset_ids[0]}`;
  return `/${form}?from=${id}`;
}
