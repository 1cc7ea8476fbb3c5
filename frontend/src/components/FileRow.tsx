import { CloseButton, Group, Text } from "@mantine/core";
import { FileText } from "lucide-react";
import type { ReactNode } from "react";

/** A file in a list. Its children stand between its name and the button that removes it. */
export function FileRow({ name, onRemove, children }: { name: string; onRemove?: () => void; children?: ReactNode }) {
  return (
    <Group gap="xs" wrap="nowrap" pl="xs" mih={26}>
      <FileText size={16} style={{ flex: "none" }} />
      <Text size="sm" truncate flex={1} title={name}>
        {name}
      </Text>
      {children}
      {onRemove && <CloseButton size="sm" aria-label={`Remove ${name}`} onClick={onRemove} />}
    </Group>
  );
}
