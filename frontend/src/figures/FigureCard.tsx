import { Button, Group, Text } from "@mantine/core";
import { ZoomOut } from "lucide-react";
import { useState } from "react";
import { useView } from "../analysis/context";
import { Controls } from "../analysis/Controls";
import type { Api } from "../api/client";
import { Card } from "../components/Card";
import { Drawing } from "./Drawing";
import type { Window } from "./Plot";
import { SaveImage } from "./SaveImage";
import { useFigure } from "./useFigure";

export function FigureCard({ info, wide }: { info: Api<"FigureInfo">; wide?: boolean }) {
  const view = useView(info);
  // Another k or choice may order the rows and columns differently, so a zoom holds only for the view that it was made in.
  const viewed = JSON.stringify(view);
  const [zoom, setZoom] = useState<{ viewed: string; window: Window } | null>(null);
  const window = zoom?.viewed === viewed ? zoom.window : undefined;
  const { query, forJournal } = useFigure(info.name, { ...view, ...window });

  return (
    <Card
      title={info.title}
      caption={info.caption}
      className={wide ? "wide" : undefined}
      actions={<SaveImage title={info.title} figure={forJournal} />}
    >
      <Group gap="xs" className="tools">
        <Controls controls={info.controls} />
        {info.zoomable &&
          (window ? (
            <Button
              ml="auto"
              size="xs"
              variant="light"
              leftSection={<ZoomOut size={14} />}
              onClick={() => setZoom(null)}
            >
              Reset zoom
            </Button>
          ) : (
            <Text ml="auto" size="xs" c="dimmed">
              Drag a box to zoom in
            </Text>
          ))}
      </Group>
      <Drawing
        query={query}
        label={info.title}
        onZoom={info.zoomable ? (moved) => setZoom(moved && { viewed, window: moved }) : undefined}
      />
    </Card>
  );
}
