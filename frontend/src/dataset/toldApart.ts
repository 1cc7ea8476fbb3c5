import type { Api } from "../api/client";

/** The names of data sets, with those that are equal numbered from the oldest. */
export const toldApart = (datasets: Api<"DatasetSummary">[]) =>
  datasets.map(({ name, created_at }) => {
    const namesakes = datasets.filter((other) => other.name === name);
    return namesakes.length > 1
      ? `${name} (${namesakes.filter((other) => other.created_at <= created_at).length})`
      : name;
  });
