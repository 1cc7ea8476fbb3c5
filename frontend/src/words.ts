import type { Api } from "./api/client";

const NAMES: Record<string, string> = {
  auto: "Automatic",
  pwsc: "PWSC",
  fcm: "Fuzzy c-means",
  cwfcm: "CWFCM",
  mwa: "MWA",
  kmeans: "k-means",
  "kmeans++": "k-means++",
  pam: "PAM",
  nmf: "NMF",
  gmm: "Gaussian mixture",
  combat: "ComBat",
  clr: "Centred log-ratio",
  pca: "PCA",
  cmds: "Classical MDS",
  lle: "LLE",
  laplacian: "Laplacian eigenmaps",
  sd: "Standard deviation",
  "variance-mean": "Variance / mean",
  "bray-curtis": "Bray–Curtis",
  "z-score": "z-score",
  calinski_harabasz: "Calinski–Harabasz",
  davies_bouldin: "Davies–Bouldin",
};

/** How one of the server's option values reads on the page. */
export function label(name: string): string {
  if (Object.hasOwn(NAMES, name)) return NAMES[name] as string;
  // Anything else is the user's own name, and stays as they wrote it.
  if (!/^[a-z][a-z_-]*$/.test(name)) return name;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll(/[_-]/g, " ");
}

/** The server names an option as “Samples are in” (samples_in). The second name is for scripts. */
export const withoutKeywords = (message: string) => message.replaceAll(/(?<=”) \([a-z_]+\)/g, "");

export const count = (n: number, noun: string, plural = `${noun}s`) =>
  `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;

/** The first few, and how many more. */
export const some = (items: string[], most = 3) =>
  items.length > most
    ? `${items.slice(0, most - 1).join(", ")} and ${number(items.length - most + 1)} more`
    : items.join(", ");

/** Three significant digits, but whole numbers in full. */
export function number(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e9 || (size < 0.001 && size > 0)) return value.toExponential(1);
  return Number.isInteger(value) || size >= 999.5 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);
}

export function bytes(size: number): string {
  return size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export const date = (iso: string) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const percent = (share: number) => (share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`);

export const groupTitle = ({ display }: Api<"Analysis">, k: number, group: number) =>
  display.names?.[k]?.[group] ?? `Group ${group}`;

/** Several layers may have a feature of one name. There, an id begins with its layer and a colon. */
export const featureTitle = ({ layers }: Api<"Result">, id: string, name: string) =>
  layers?.length ? `${name} (${id.split(":")[0]})` : name;

/** What was clustered. Replicates are merged into specimens first. */
export const unit = ({ recipe }: Api<"Result">) => (recipe.replicates === "none" ? "sample" : "specimen");

export const shape = ({ n_samples, n_features }: { n_samples: number; n_features: number }, noun = "sample") =>
  `${count(n_samples, noun)} × ${count(n_features, "feature")}`;
