import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { Figure } from "./plotly";
import { saveImage, type Format } from "./saving";

/** `figure` gets what was asked for, which is not what the screen shows while another k is still on its way. */
export function SaveImage({ title, figure }: { title: string; figure: () => Figure | Promise<Figure> }) {
  const save = useMutation({ mutationFn: async (format: Format) => saveImage(await figure(), format, title) });
  return (["svg", "png"] as const).map((format) => (
    <Button
      key={format}
      size="compact-xs"
      h={26}
      variant="default"
      aria-label={`Save ${title} as ${format.toUpperCase()}`}
      loading={save.isPending && save.variables === format}
      onClick={() => save.mutate(format)}
    >
      {format.toUpperCase()}
    </Button>
  ));
}
