import { Stack, Text } from "@mantine/core";
import type { Api } from "../api/client";
import { Disclosure } from "../components/Disclosure";
import { FigureCard } from "../figures/FigureCard";
import { TableCard } from "../tables/TableCard";
import { useFinished } from "./context";

/** The figures and tables that the server lists for one section. */
export function Section({ section: { name, if_empty } }: { section: Api<"Section"> }) {
  const { contents } = useFinished();
  const figures = contents.figures.filter(({ section }) => section === name);
  const tables = contents.tables.filter(({ section }) => section === name);
  const halves = figures.filter(({ width }) => width === "half");
  // An odd one out would leave a hole beside it.
  const paired = halves.slice(0, halves.length - (halves.length % 2));
  const placed = (place: Api<"TableInfo">["place"]) => tables.filter((info) => info.place === place);
  const card = (info: Api<"TableInfo">) => <TableCard key={info.name} info={info} />;
  const detail = placed("detail");
  if (!figures.length && !tables.length) return if_empty && <Text c="dimmed">{if_empty}</Text>;
  return (
    <>
      {placed("lead").map(card)}
      <div className="figures">
        {figures.map((info) => (
          <FigureCard key={info.name} info={info} wide={!paired.includes(info)} />
        ))}
      </div>
      {placed("normal").map(card)}
      {detail.length > 0 && (
        <Disclosure label={`More tables: ${detail.map(({ title }) => title.toLowerCase()).join(", ")}`}>
          <Stack>{detail.map(card)}</Stack>
        </Disclosure>
      )}
    </>
  );
}
