import { Group } from "@mantine/core";
import { Dialog } from "../components/Dialog";
import { Drawing } from "../figures/Drawing";
import { SaveImage } from "../figures/SaveImage";
import { useFigure } from "../figures/useFigure";
import { figureOfOne, useFinished, type Detail } from "./context";

export function DetailDialog({ detail: { kind, id, name }, onClose }: { detail: Detail; onClose: () => void }) {
  const { contents, k } = useFinished();
  const { query, forJournal } = useFigure(figureOfOne(kind, contents)!.name, { k, [kind]: id });
  const title = `${name} across the groups`;
  return (
    <Dialog title={title} size={820} onClose={onClose}>
      <Drawing query={query} label={title} />
      <Group justify="flex-end" gap={4}>
        <SaveImage title={title} figure={forJournal} />
      </Group>
    </Dialog>
  );
}
