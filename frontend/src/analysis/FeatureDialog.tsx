import { Group } from "@mantine/core";
import type { Api } from "../api/client";
import { Dialog } from "../components/Dialog";
import { Drawing } from "../figures/Drawing";
import { SaveImage } from "../figures/SaveImage";
import { useFigure } from "../figures/useFigure";
import { useFinished, type Named } from "./context";

const isOfOneFeature = ({ controls }: Api<"FigureInfo">) => controls.length === 1 && controls[0]?.kind === "feature";

export function FeatureDialog({ feature, onClose }: { feature: Named; onClose: () => void }) {
  const { contents, k } = useFinished();
  const { name, controls } = contents.figures.find(isOfOneFeature)!;
  const { query, forJournal } = useFigure(name, { k, [controls[0]!.name]: feature.id });
  const title = `${feature.name} across the groups`;
  return (
    <Dialog title={title} size={820} onClose={onClose}>
      <Drawing query={query} label={title} />
      <Group justify="flex-end" gap={4}>
        <SaveImage title={title} figure={forJournal} />
      </Group>
    </Dialog>
  );
}
