import { Button, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { ArrowLeftRight, Tags } from "lucide-react";
import type { Api } from "../api/client";
import { Card } from "../components/Card";
import { Disclosure } from "../components/Disclosure";
import { FileDrop } from "../components/FileDrop";
import { Notices } from "../components/Notices";
import type { Schema, Values } from "../form/schema";
import { AttachedFiles } from "./AttachedFiles";
import { CorrectionForm } from "./CorrectionForm";
import { Picture } from "./Picture";
import { Annotations, Corner, Facts } from "./preview";
import { UploadProblem } from "./UploadProblem";
import type { Corrections } from "./useCorrections";
import { useReread } from "./useReread";

interface Props {
  title: string;
  dataset: Api<"Dataset">;
  model: Schema;
  corrections: Corrections;
}

/** How a data set was read, and the means to correct it. */
export function Reading({ title, dataset, model, corrections }: Props) {
  const { preview } = dataset;
  const { layout, samples_in, cue, notices } = preview.reading;
  const reread = useReread(dataset);
  const read = (change: Values = {}) =>
    reread.mutate({ ...corrections.values, ...change }, { onSuccess: () => corrections.change() });
  const flipped = samples_in === "rows" ? "columns" : "rows";
  return (
    <Card title={title} caption={`Layout: ${layout}. The samples are in ${samples_in} in the file, going by ${cue}.`}>
      <Facts preview={preview} />
      <Notices notices={notices} />
      {preview.picture ? (
        <Picture picture={preview.picture} samplesIn={samples_in} options={corrections.values} onChange={read} />
      ) : (
        <Corner preview={preview} />
      )}
      <Group gap="xs">
        <Text size="sm" c="dimmed">
          Each {preview.picture && samples_in === "columns" ? "column" : "row"} of data above should be one of your
          samples.
        </Text>
        <Button
          variant="default"
          size="xs"
          leftSection={<ArrowLeftRight size={14} />}
          loading={reread.isPending}
          onClick={() => read({ samples_in: flipped })}
        >
          Swap samples and features
        </Button>
      </Group>
      <UploadProblem error={reread.error} options={reread.variables} onAnswer={read} />
      <SimpleGrid cols={{ base: 1, sm: 2 }} style={{ alignItems: "start" }}>
        <Annotations preview={preview} />
        <Stack gap="xs">
          <AttachedFiles dataset={dataset} onChange={read} />
          <FileDrop
            compact
            icon={Tags}
            title="Add sample annotations"
            text="Drop a table with a row for each sample, or click to choose."
            loading={reread.isPending}
            onDrop={(annotations) => read({ annotations })}
          />
        </Stack>
      </SimpleGrid>
      <Disclosure label="Correct the reading">
        <CorrectionForm
          preview={preview}
          model={model}
          corrections={corrections}
          busy={reread.isPending}
          onSubmit={read}
        />
      </Disclosure>
    </Card>
  );
}
