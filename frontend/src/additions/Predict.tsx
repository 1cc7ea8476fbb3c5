import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery, skipToken } from "@tanstack/react-query";
import { Download, FileUp } from "lucide-react";
import { useState } from "react";
import { at, body, client, multipart, saveFile } from "../api/client";
import { Card } from "../components/Card";
import { FileDrop } from "../components/FileDrop";
import { Notices } from "../components/Notices";
import { UploadProblem } from "../dataset/UploadProblem";
import type { Values } from "../form/schema";
import { LocalTable } from "../tables/LocalTable";
import { count } from "../words";
import { useFinished } from "../analysis/context";

/** For someone who has the link. */
export function Predict() {
  const { analysis, result, k } = useFinished();
  const [upload, setUpload] = useState<{ file: File[]; options?: Values; time: number }>();
  const [layer, setLayer] = useInputState(result.layers?.[0]);
  // A query, so that the assignments follow k as every other table does.
  const prediction = useQuery({
    queryKey: ["prediction", analysis.id, k, layer, upload?.time, upload?.options],
    queryFn: upload
      ? async () => {
          const form = await multipart({ ...upload.options, file: upload.file, k, layer });
          return body(client.POST("/api/v1/analyses/{id}/predict", { ...at(analysis.id), ...form }));
        }
      : skipToken,
  });
  const batch = result.recipe.batch
    ? ` Give each sample's ${result.recipe.batch} too, in that table or a second one.`
    : "";
  const assigned = prediction.data;
  return (
    <Card
      title="Assign new samples"
      caption="Each is placed in the nearest group. The groups stay as they are, and the file is not kept."
    >
      {layer && <NativeSelect label="Their layer" maw={320} data={result.layers} value={layer} onChange={setLayer} />}
      <FileDrop
        icon={FileUp}
        compact={!!upload}
        title="Drop a table of new samples, or click to choose"
        text={`From any platform. Features are matched by name or gene id.${batch}`}
        loading={prediction.isFetching}
        onDrop={(file) => setUpload({ file, time: Date.now() })}
      />
      <UploadProblem
        error={prediction.error}
        options={upload?.options}
        onAnswer={(options) => upload && setUpload({ ...upload, options })}
      />
      {assigned && (
        <>
          <Notices notices={assigned.warnings} />
          <Group justify="space-between">
            <Text fw={600} role="status">
              {count(assigned.total, "sample")} assigned among {k} groups
            </Text>
            <Button
              variant="default"
              leftSection={<Download size={16} />}
              onClick={() => saveFile(`predictions-k${k}.csv`, new Blob([assigned.csv]))}
            >
              Save as CSV
            </Button>
          </Group>
          <LocalTable
            key={upload?.time}
            title="New samples"
            columns={assigned.columns}
            headings={assigned.headings}
            rows={assigned.rows}
          />
        </>
      )}
    </Card>
  );
}
