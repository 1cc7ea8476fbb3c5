import { Code, Group, Tabs, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { body, client } from "../api/client";
import { shown } from "../api/queries";
import { Copy } from "../components/Copy";
import { Dialog } from "../components/Dialog";
import { Loaded } from "../components/Loaded";
import { useFinished } from "./context";

const LANGUAGES = [
  ["python", "Python"],
  ["cli", "Command line"],
  ["curl", "curl"],
] as const;

export function CodeDialog({ onClose }: { onClose: () => void }) {
  const { analysis, savedK: k } = useFinished();
  const params = { path: { id: analysis.id }, query: { k } };
  const code = useQuery({
    queryKey: shown(analysis.id, "code", k),
    queryFn: () => body(client.GET("/api/v1/analyses/{id}/code", { params })),
  });
  return (
    <Dialog title="Repeat this analysis in code" size={820} onClose={onClose}>
      <Loaded query={code}>
        {(snippets) => (
          <Tabs defaultValue="python">
            <Tabs.List>
              {LANGUAGES.map(([name, title]) => (
                <Tabs.Tab key={name} value={name}>
                  {title}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {LANGUAGES.map(([name]) => (
              <Tabs.Panel key={name} value={name} pt="md">
                <Code block p="md" fz="sm" className="wrap" style={{ whiteSpace: "pre-wrap" }}>
                  {snippets[name]}
                </Code>
                <Group justify="space-between" mt="md">
                  <Text size="sm" c="dimmed">
                    The same data, options and seed give the same result.
                  </Text>
                  <Copy value={snippets[name]} />
                </Group>
              </Tabs.Panel>
            ))}
          </Tabs>
        )}
      </Loaded>
    </Dialog>
  );
}
