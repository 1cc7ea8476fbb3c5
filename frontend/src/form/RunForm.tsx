import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { Form } from "../components/Form";
import { Problem } from "../components/Notices";

interface Props {
  label: string;
  summary: string;
  /** Why a run would not be what the page shows. Any one of them blocks it. */
  obstacles: string[];
  submission: { start: () => void; isPending: boolean; error: Error | null };
  children: ReactNode;
}

/** A form whose button is always in sight, with the reason if it cannot run or the server refuses. */
export function RunForm({ label, summary, obstacles, submission, children }: Props) {
  const blocked = obstacles.length > 0;
  return (
    // With no box of its own, its bar is in sight from the top of the page.
    <Form style={{ display: "contents" }} onSubmit={() => blocked || submission.start()}>
      {children}
      <Paper withBorder shadow="md" p="sm" pl="lg" pos="sticky" bottom={12} style={{ zIndex: 20 }}>
        <Stack gap="sm">
          <Problem error={submission.error} />
          <Group justify="space-between" wrap="nowrap">
            <Text size="sm" role="status" className="wrap" c={blocked ? undefined : "dimmed"} fw={blocked ? 600 : 400}>
              {blocked ? obstacles.join(" ") : summary}
            </Text>
            <Button
              type="submit"
              flex="none"
              disabled={blocked}
              loading={submission.isPending}
              leftSection={<Play size={16} />}
            >
              {label}
            </Button>
          </Group>
        </Stack>
      </Paper>
    </Form>
  );
}
