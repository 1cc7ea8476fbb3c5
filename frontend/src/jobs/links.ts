import type { Job } from "../api/client";

/** The form that made a job, filled in as it was. There is none once its data are deleted, or for a guest. */
export function rerunLink(job: Job): string | undefined {
  if ("grid" in job) return job.dataset_ids.length === job.dataset_names.length ? `/compare?from=${job.id}` : undefined;
  return job.dataset_id ? `/datasets/${job.dataset_id}?from=${job.id}` : undefined;
}
