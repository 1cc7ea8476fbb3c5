import { Stack, Text } from "@mantine/core";
import { ListPlus } from "lucide-react";
import { useFinished } from "../analysis/context";
import { at, body, client, multipart } from "../api/client";
import { FileDrop } from "../components/FileDrop";
import { FileRow } from "../components/FileRow";
import { Problem } from "../components/Notices";
import { count } from "../words";
import { useChange } from "./useDisplay";

/** The user's own GMT files, which are tested beside the built-in sets. */
export function GeneSets() {
  const { analysis } = useFinished();
  const { id, mine, gene_sets } = analysis;
  const change = useChange(analysis, async (asked: { file: File[] } | { name: string }) =>
    "file" in asked
      ? body(client.POST("/api/v1/analyses/{id}/gene-sets", { ...at(id), ...(await multipart(asked)) }))
      : body(client.DELETE("/api/v1/analyses/{id}/gene-sets/{name}", { params: { path: { id, ...asked } } })),
  );
  return (
    <Stack gap="xs" maw={560} className="tools">
      {mine && (
        <FileDrop
          compact
          icon={ListPlus}
          title="Add your own sets"
          text="Drop a GMT file: Hallmark, Reactome, or sets of metabolites or taxa."
          loading={change.isPending}
          onDrop={(file) => change.mutate({ file })}
        />
      )}
      {gene_sets.map(({ name, file, n_sets }) => (
        <FileRow key={name} name={file} onRemove={mine ? () => change.mutate({ name }) : undefined}>
          <Text size="xs" c="dimmed">
            {count(n_sets, "set")}
          </Text>
        </FileRow>
      ))}
      <Problem error={change.error} />
    </Stack>
  );
}
