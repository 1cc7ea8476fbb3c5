import { Group, Stack, Text, ThemeIcon } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import type { LucideIcon } from "lucide-react";
import { pathOf } from "../api/client";

interface Props {
  title: string;
  text: string;
  icon: LucideIcon;
  loading?: boolean;
  /** Beside other things, and not the point of the page. */
  compact?: boolean;
  onDrop: (files: File[]) => void;
}

/** Takes files, or a folder of them, by dropping, clicking or keyboard. */
export function FileDrop({ title, text, icon: Icon, loading, compact, onDrop }: Props) {
  const Layout = compact ? Group : Stack;
  return (
    <Dropzone
      className="drop"
      display="grid"
      p={compact ? "sm" : "xl"}
      loading={loading}
      inputProps={{ "aria-label": title }}
      // A folder brings the system's hidden files with it.
      onDrop={(files) => onDrop(files.filter((file) => !/(^|\/)\./.test(pathOf(file))))}
    >
      <Layout align="center" gap="sm" ta={compact ? "left" : "center"} style={{ flexWrap: "nowrap" }}>
        <ThemeIcon variant="light" size={compact ? 36 : 48} radius="xl">
          <Icon size={compact ? 18 : 24} />
        </ThemeIcon>
        <div>
          <Text fw={600} size={compact ? "sm" : "md"}>
            {title}
          </Text>
          <Text size={compact ? "xs" : "sm"} c="dimmed">
            {text}
          </Text>
        </div>
      </Layout>
    </Dropzone>
  );
}
