import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { at, body, client, type Api } from "../api/client";
import { modelsQuery } from "../api/queries";
import { recipeName } from "../compare/words";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { Notices } from "../components/Notices";
import { JobFrame } from "../jobs/JobFrame";
import { JobTitle } from "../jobs/JobTitle";
import type { Row } from "../tables/DataTable";
import { LocalTable } from "../tables/LocalTable";
import { SaveTable } from "../tables/SaveTable";

export function ComparisonPage() {
  return <JobFrame<Api<"Comparison">> kind="comparisons">{(comparison) => <Done comparison={comparison} />}</JobFrame>;
}

function Done({ comparison }: { comparison: Api<"Comparison"> }) {
  const { id } = comparison;
  const several = comparison.dataset_names.length > 1;
  const result = useQuery({
    queryKey: ["comparison result", id],
    queryFn: () => body(client.GET("/api/v1/comparisons/{id}/result", at(id))),
  });
  const model = useQuery(modelsQuery).data?.Spec;
  // These columns hold a recipe's name, or the value of the option that they are named after.
  const isRecipe = (column: string) => ["spec", "other"].includes(column) || !!model?.properties?.[column];
  const inWords = (row: Row) =>
    Object.fromEntries(
      Object.entries(row).map(([column, value]) => [
        column,
        typeof value === "string" && isRecipe(column) ? recipeName(value, model) : value,
      ]),
    );
  return (
    <Stack>
      <JobTitle kind="comparisons" job={comparison} />
      <Loaded query={result}>
        {({ tables, warnings }) => (
          <Stack>
            <Notices notices={warnings} />
            {tables.map((table) => (
              <Card
                key={table.name}
                title={table.title}
                caption={table.caption}
                actions={<SaveTable kind="comparisons" id={id} table={table} />}
              >
                <LocalTable
                  title={table.title}
                  columns={table.columns.filter((column) => several || column !== "dataset")}
                  rows={table.rows.map(inWords)}
                />
              </Card>
            ))}
          </Stack>
        )}
      </Loaded>
    </Stack>
  );
}
