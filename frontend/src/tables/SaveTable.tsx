import { Button } from "@mantine/core";
import type { JobKind } from "../api/client";
import type { View } from "../api/queries";
import { useDownload } from "../api/useDownload";

interface Props {
  kind: JobKind;
  id: string;
  view?: View;
  table: { name: string; title: string };
}

export function SaveTable({ kind, id, view, table }: Props) {
  const download = useDownload(kind, id, view);
  return (
    <Button
      size="compact-xs"
      h={26}
      variant="default"
      aria-label={`Save ${table.title} as CSV`}
      loading={download.isPending}
      onClick={() => download.mutate(`${table.name}.csv`)}
    >
      CSV
    </Button>
  );
}
