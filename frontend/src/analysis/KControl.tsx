import { Badge, Group, NativeSelect, SegmentedControl, Text } from "@mantine/core";
import { useFinished, usePlace } from "./context";

const MOST_BUTTONS = 14;

export function KControl() {
  const { result, k, savedK } = useFinished();
  const [, go] = usePlace();
  const ks = result.ks.map(String);
  const supported = result.supported.includes(k) && result.outcome !== "confounded";
  // Samples along a gradient are not shown in groups until the user asks for some.
  const value = result.outcome === "continuum" && !savedK ? "" : String(k);
  return (
    <Group gap="sm">
      <Text id="k-label" fw={600} size="sm">
        Number of groups
      </Text>
      {ks.length > MOST_BUTTONS ? (
        <NativeSelect
          aria-labelledby="k-label"
          data={value ? ks : ["", ...ks]}
          value={value}
          onChange={({ target }) => go({ k: target.value })}
        />
      ) : (
        <SegmentedControl
          aria-labelledby="k-label"
          color="brand"
          bg="gray.2"
          transitionDuration={100}
          styles={{ label: { minWidth: 34 } }}
          data={ks}
          value={value}
          onChange={(chosen) => go({ k: chosen })}
        />
      )}
      <Group gap={6} role="status">
        {value && k === result.best_k && ks.length > 1 && <Badge>Strongest split</Badge>}
        {value && result.p_value !== null && (
          <Badge color={supported ? "teal" : "yellow"}>
            {supported ? "Well supported" : result.outcome === "confounded" ? "Not a finding" : "Not well supported"}
          </Badge>
        )}
        {!value && (
          <Text size="sm" c="dimmed">
            Figures that need groups cut the gradient into {k}, which is not a finding.
          </Text>
        )}
        {value && k !== result.k && (
          <Text size="sm" c="dimmed">
            {result.evidence[k]}
          </Text>
        )}
      </Group>
    </Group>
  );
}
