import { Group, Paper, Stack, Text, Title, type PaperProps } from "@mantine/core";
import { useId, type ReactNode } from "react";

interface Props extends PaperProps {
  title: string;
  caption?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ title, caption, actions, children, ...props }: Props) {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} withBorder p={{ base: "sm", xs: "lg" }} miw={0} {...props}>
      <Stack gap="md">
        <div>
          <Group justify="space-between" wrap="nowrap" align="flex-start">
            <Title id={id} order={2} size="h3" lh="26px">
              {title}
            </Title>
            <Group gap={4} wrap="nowrap" flex="none">
              {actions}
            </Group>
          </Group>
          {caption && (
            <Text size="sm" c="dimmed" mt={2} maw="95ch">
              {caption}
            </Text>
          )}
        </div>
        {children}
      </Stack>
    </Paper>
  );
}
