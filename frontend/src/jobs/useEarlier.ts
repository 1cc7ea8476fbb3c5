import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "react-router";
import type { Api } from "../api/client";
import { jobQuery } from "../api/queries";

interface Jobs {
  analyses: Api<"Analysis">;
  comparisons: Api<"Comparison">;
}

/** The job that the form in the address is a rerun of, if any. */
export function useEarlier<Kind extends keyof Jobs>(kind: Kind) {
  const from = useSearchParams()[0].get("from") ?? "";
  return useQuery({ ...jobQuery<Jobs[Kind]>(kind, from), enabled: !!from });
}
