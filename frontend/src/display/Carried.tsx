import { Button, Checkbox, Fieldset, Group, ScrollArea, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { Api } from "../api/client";
import { resultQuery } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { Problem } from "../components/Notices";
import { useDisplay } from "./useDisplay";

/** The annotations that an analysis's link, report and files carry, with a tick that takes each out or puts it in. */
export function Carried({ analysis }: { analysis: Api<"Analysis"> }) {
  const query = useQuery({ ...resultQuery(analysis.id), placeholderData: (previous) => previous });
  const change = useDisplay(analysis);
  const { hidden = [], identifiers = [] } = change.isPending ? change.variables : analysis.display;
  return (
    <Loaded query={query} height={80}>
      {({ contents }) => {
        const reasons = new Map(Object.entries(contents.identifiers));
        const all = [...new Set([...contents.carried, ...contents.hidden, ...reasons.keys()])].sort();
        const shown = all.filter(
          (name) => (reasons.has(name) ? identifiers.includes(name) : true) && !hidden.includes(name),
        );
        const show = (names: string[]) =>
          change.mutate({
            hidden: all.filter((name) => !names.includes(name) && (hidden.includes(name) || !reasons.has(name))),
            identifiers: names.filter((name) => reasons.has(name)),
          });
        if (!all.length) return <Text size="sm">It carries no annotations of the samples.</Text>;
        return (
          <Fieldset legend="Annotations that go with it" aria-busy={change.isPending}>
            <Stack gap="sm">
              <Text size="sm" c="dimmed">
                Each ticked one is shown for every sample: here, by the link, in the report and in the files. Untick
                one, and the server withholds it from them all. Sample ids are always shown.
              </Text>
              <ScrollArea.Autosize mah={260} type="auto">
                <Checkbox.Group value={shown} onChange={show}>
                  <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs" p={4} className="wrap">
                    {all.map((name) => (
                      <Checkbox
                        key={name}
                        value={name}
                        label={name}
                        description={reasons.has(name) && `Taken for an identifier: ${reasons.get(name)}`}
                      />
                    ))}
                  </SimpleGrid>
                </Checkbox.Group>
              </ScrollArea.Autosize>
              <Group>
                <Button size="xs" variant="default" disabled={!shown.length} onClick={() => show([])}>
                  Take all out
                </Button>
              </Group>
              <Problem error={change.error} />
            </Stack>
          </Fieldset>
        );
      }}
    </Loaded>
  );
}
