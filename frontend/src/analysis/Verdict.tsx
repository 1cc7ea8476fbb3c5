import { Group, List, Paper, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, CircleHelp, MoveHorizontal, TriangleAlert } from "lucide-react";
import { body, client } from "../api/client";
import { shown } from "../api/queries";
import { Disclosure } from "../components/Disclosure";
import { Notices, Problem } from "../components/Notices";
import { shape, unit } from "../words";
import { useFinished } from "./context";

const LOOKS = {
  groups: { Icon: CircleCheck, color: "teal" },
  continuum: { Icon: MoveHorizontal, color: "brand" },
  confounded: { Icon: TriangleAlert, color: "yellow" },
  none: { Icon: CircleDashed, color: "gray" },
  untested: { Icon: CircleHelp, color: "gray" },
};

export function Verdict() {
  const { result } = useFinished();
  const { Icon, color } = LOOKS[result.p_value === null && result.outcome === "groups" ? "untested" : result.outcome];
  // The first sentence is the answer, and any others qualify it.
  const [answer, ...more] = result.verdict.split(/(?<=\.) (?=[A-Z])/);
  return (
    <Paper component="section" aria-label="Verdict" withBorder p="lg">
      <Group wrap="nowrap" align="flex-start">
        <ThemeIcon variant="light" color={color} size={44} radius="xl" visibleFrom="xs">
          <Icon size={24} />
        </ThemeIcon>
        <Stack gap="xs" flex={1} miw={0}>
          <div>
            <Title order={2} fz={{ base: 18, xs: 22 }}>
              {answer}
            </Title>
            {more.length > 0 && (
              <Text mt={4} className="wrap">
                {more.join(" ")}
              </Text>
            )}
            <Text size="sm" c="dimmed" mt={4}>
              From {shape(result, unit(result))}.
              {result.outcome === "none" &&
                ` The strongest split is into ${result.best_k}. Take it as a lead, and not as a finding.`}
            </Text>
          </div>
          <Notices notices={result.warnings} />
          <Disclosure label="What was done, and why">
            <List type="ordered" size="sm" spacing={4} className="wrap">
              {result.steps.map((step) => (
                <List.Item key={step}>{step}</List.Item>
              ))}
            </List>
          </Disclosure>
        </Stack>
      </Group>
    </Paper>
  );
}

/** Signs that the groups at this k follow a batch or the depth of sequencing. The verdict has those at the best k. */
export function Findings() {
  const { analysis, k, result } = useFinished();
  const params = { path: { id: analysis.id }, query: { k } };
  const findings = useQuery({
    queryKey: shown(analysis.id, "findings", k),
    queryFn: ({ signal }) => body(client.GET("/api/v1/analyses/{id}/findings", { params, signal })),
    placeholderData: (previous) => previous,
  });
  const unsaid = findings.data?.filter(({ message }) => !result.warnings.some((said) => said.message === message));
  return findings.error ? <Problem error={findings.error} /> : <Notices notices={unsaid} />;
}
