import { useMutation } from "@tanstack/react-query";
import { body, client, saveFile, type JobKind } from "./client";
import type { View } from "./queries";

export const ARCHIVE = "subtyper.zip";

/** The server names a file after its k and whatever else was chosen. */
function savedName({ headers }: Response): string | undefined {
  const [, encoded, plain] =
    /filename\*=utf-8''([^;]+)$|filename="([^"]+)"$/i.exec(headers.get("content-disposition") ?? "") ?? [];
  return encoded ? decodeURIComponent(encoded) : plain;
}

/** Saves one of a job's files. The server builds most on request, so the wait and any refusal are shown. */
export function useDownload(kind: JobKind, id: string, query: View = {}) {
  return useMutation({
    mutationFn: async (name: string) => {
      const request = { params: { path: { id, name }, query }, parseAs: "blob" } as const;
      const sent =
        name === ARCHIVE
          ? client.GET("/api/v1/analyses/{id}/archive", request)
          : client.GET(`/api/v1/${kind as "analyses"}/{id}/files/{name}`, request);
      const content = await body(sent);
      saveFile(savedName((await sent).response) ?? name, content);
    },
  });
}
