import { NativeSelect, Stack } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useFinished } from "../analysis/context";
import { body, client, multipart } from "../api/client";
import { datasetsQuery, keepDataset, SHOWN_IN_PLACE } from "../api/queries";
import { FileDrop } from "../components/FileDrop";
import { toldApart } from "../dataset/toldApart";
import { UploadProblem } from "../dataset/UploadProblem";
import { REREADING } from "../dataset/useReread";
import type { Values } from "../form/schema";

interface Props {
  /** The layer that it is for, if the analysis has layers. */
  layer?: string;
  id?: string;
  onChange: (id?: string) => void;
}

/** A table of new samples: a file, which is read the way round that fits the analysis, or a data set in History. */
export function NewTable({ layer, id, onChange }: Props) {
  const { analysis } = useFinished();
  const held = useQuery(datasetsQuery).data ?? [];
  const names = toldApart(held);
  const upload = useMutation({
    ...SHOWN_IN_PLACE,
    mutationKey: REREADING,
    mutationFn: async (form: Values) =>
      body(client.POST("/api/v1/datasets", await multipart({ ...form, like: analysis.id, layer }))),
    onMutate: () => onChange(),
    onSuccess: async (dataset) => {
      await keepDataset(dataset);
      onChange(dataset.id);
    },
  });
  return (
    <Stack gap="xs">
      <FileDrop
        compact
        icon={FileUp}
        title={`Drop ${layer ? `their ${layer}` : "a table of new samples"}, or click to choose`}
        text="From any platform, matched by name or gene id."
        loading={upload.isPending}
        onDrop={(file) => upload.mutate({ file })}
      />
      <NativeSelect
        size="xs"
        aria-label={layer ? `Data set with their ${layer}` : "Data set of new samples"}
        data={[
          { value: "", label: "Or choose one of your data sets" },
          ...held.map((dataset, index) => ({ value: dataset.id, label: names[index]! })),
        ]}
        value={id ?? ""}
        onChange={({ target }) => onChange(target.value || undefined)}
      />
      <UploadProblem error={upload.error} options={upload.variables} onAnswer={upload.mutate} />
    </Stack>
  );
}
