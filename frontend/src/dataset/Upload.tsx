import { Button, Group, ScrollArea, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowRight, FileUp, Tags } from "lucide-react";
import { useState } from "react";
import { body, client, multipart, pathOf, type Api } from "../api/client";
import { modelsQuery, SHOWN_IN_PLACE } from "../api/queries";
import { useArrival } from "../api/useArrival";
import { Disclosure } from "../components/Disclosure";
import { FileDrop } from "../components/FileDrop";
import { FileRow } from "../components/FileRow";
import { Loaded } from "../components/Loaded";
import { Fields } from "../form/Options";
import type { Values } from "../form/schema";
import { bytes } from "../words";
import { UploadProblem } from "./UploadProblem";

export function Upload({ onRead }: { onRead: (dataset: Api<"Dataset">) => void }) {
  const [data, setData] = useState<File[]>([]);
  const [annotations, setAnnotations] = useState<File[]>([]);
  const [options, setOptions] = useState<Values>({});
  const [refused, setRefused] = useState(false);
  const models = useQuery(modelsQuery);
  const upload = useMutation({
    ...SHOWN_IN_PLACE,
    mutationFn: async (reading: Values) =>
      body(client.POST("/api/v1/datasets", await multipart({ ...reading, file: data, annotations }))),
    onSuccess: useArrival(onRead),
    onError: () => setRefused(true),
  });

  function chooseData(files: File[]) {
    setData(files);
    setOptions({});
    setRefused(false);
    upload.reset();
  }

  function answer(answered: Values) {
    setOptions(answered);
    upload.mutate(answered);
  }

  return (
    <Stack>
      <SimpleGrid cols={{ base: 1, xs: 2 }} style={{ alignItems: "start" }}>
        <Stack gap="xs">
          <FileDrop
            icon={FileUp}
            title="Drop your data table, or click to choose"
            text="CSV, Excel, R, AnnData, MAF, BIOM and more. A study, or a file for each sample, can be a folder or a zip."
            onDrop={chooseData}
          />
          <Chosen files={data} onChange={chooseData} />
        </Stack>
        <Stack gap="xs">
          <FileDrop
            icon={Tags}
            title="Sample annotations (optional)"
            text="Diagnosis, batch, survival and the like. They are tested against the groups, and never clustered."
            onDrop={(files) => setAnnotations([...annotations, ...files])}
          />
          <Chosen files={annotations} onChange={setAnnotations} />
        </Stack>
      </SimpleGrid>
      <UploadProblem error={upload.error} options={options} onAnswer={answer} />
      {refused && (
        <Disclosure label="Say how to read the file">
          <Loaded query={models}>
            {({ ReadOptions: model }) => (
              <Fields
                names={Object.keys(model.properties ?? {})}
                model={model}
                values={options}
                onChange={setOptions}
              />
            )}
          </Loaded>
        </Disclosure>
      )}
      {data.length > 0 && (
        <Group justify="flex-end">
          <Text size="sm" c="dimmed" role="status">
            {upload.isPending && "Uploading and reading…"}
          </Text>
          <Button
            loading={upload.isPending}
            rightSection={<ArrowRight size={16} />}
            onClick={() => upload.mutate(options)}
          >
            Continue
          </Button>
        </Group>
      )}
    </Stack>
  );
}

function Chosen({ files, onChange }: { files: File[]; onChange: (files: File[]) => void }) {
  return (
    <ScrollArea.Autosize mah={200} type="auto" scrollbars="y" className="files">
      {files.map((file, index) => (
        <FileRow key={index} name={pathOf(file)} onRemove={() => onChange(files.toSpliced(index, 1))}>
          <Text size="xs" c="dimmed">
            {bytes(file.size)}
          </Text>
        </FileRow>
      ))}
    </ScrollArea.Autosize>
  );
}
