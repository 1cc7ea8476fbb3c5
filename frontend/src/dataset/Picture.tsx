import { Group, Menu, Text, UnstyledButton } from "@mantine/core";
import { Check, ChevronDown } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { Api } from "../api/client";
import type { Values } from "../form/schema";
import { count } from "../words";

type Line = Api<"Line">;
type Role = Line["role"];

const ROLES: Record<Role, { title: string; text: string; option: string }> = {
  data: { title: "Data", text: "Clustered", option: "as_data" },
  annotation: { title: "Annotation", text: "Describes, and is not clustered", option: "as_annotation" },
  set_aside: { title: "Set aside", text: "Not used", option: "set_aside" },
};
const roles = Object.keys(ROLES) as Role[];

/** The reading options with this row or column in the list for its role, and in no other. */
const withRole = (options: Values, name: string, chosen: Role): Values =>
  Object.fromEntries(
    roles.map((role) => {
      const others = ((options[ROLES[role].option] ?? []) as string[]).filter((other) => other !== name);
      return [ROLES[role].option, role === chosen ? [...others, name] : others];
    }),
  );

/** A cell is data only if both its row and its column are. */
const roleOfCell = (row: Line, column: Line) => roles.findLast((role) => role === row.role || role === column.role);

const followsGap = (lines: Line[], index: number) => index > 0 && lines[index]!.number > lines[index - 1]!.number + 1;

interface Props {
  picture: Api<"Picture">;
  samplesIn: "rows" | "columns";
  options: Values;
  onChange: (options: Values) => void;
}

/** The table as the file has it, with each row and column marked. A click on a name changes its mark. */
export function Picture({
  picture: { corner, rows, columns, cells, n_rows, n_columns },
  samplesIn,
  options,
  onChange,
}: Props) {
  const headings = (lines: Line[], scope: "row" | "col") =>
    lines.map((line, index) => (
      <th key={index} scope={scope} data-role={line.role}>
        <RoleMenu line={line} onChoose={(role) => onChange(withRole(options, line.name, role))} />
      </th>
    ));
  const [rowHeadings, columnHeadings] = [headings(rows, "row"), headings(columns, "col")];
  const across = (cell: (column: Line, index: number) => ReactNode) =>
    columns.map((column, index) => (
      <Fragment key={index}>
        {followsGap(columns, index) && <td className="gap">⋯</td>}
        {cell(column, index)}
      </Fragment>
    ));
  return (
    <div>
      <div className="picture" role="group" aria-label="Your table, as it was read" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td>{corner}</td>
              {across((_, index) => columnHeadings[index])}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, down) => (
              <Fragment key={down}>
                {followsGap(rows, down) && (
                  <tr className="gap">
                    <td>⋮</td>
                    {across(() => (
                      <td />
                    ))}
                  </tr>
                )}
                <tr>
                  {rowHeadings[down]}
                  {across((column, index) => (
                    <td data-role={roleOfCell(row, column)}>{cells[down]?.[index]}</td>
                  ))}
                </tr>
              </Fragment>
            ))}
          </tbody>
        </table>
      </div>
      <Group gap="sm" mt={6} fz="xs">
        {roles.map((role) => (
          <span key={role} className="role" data-role={role}>
            {ROLES[role].title}
          </span>
        ))}
        <Text size="xs" c="dimmed">
          {count(n_rows, "row")} and {count(n_columns, "column")}, with the samples in {samplesIn}. Click a name to
          change what it is.
        </Text>
      </Group>
    </div>
  );
}

function RoleMenu({ line, onChoose }: { line: Line; onChoose: (role: Role) => void }) {
  return (
    <Menu position="bottom-start" width={300}>
      <Menu.Target>
        <UnstyledButton title={line.name} aria-label={`${line.short}: ${ROLES[line.role].title}`}>
          <span>{line.short}</span>
          <ChevronDown size={12} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown className="wrap">
        <Menu.Label>{[line.name, line.reason].filter(Boolean).join(": ")}</Menu.Label>
        {roles.map((role) => (
          <Menu.Item
            key={role}
            leftSection={<Check size={14} visibility={role === line.role ? "visible" : "hidden"} />}
            onClick={() => role === line.role || onChoose(role)}
          >
            {ROLES[role].title}
            <Text size="xs" c="dimmed">
              {ROLES[role].text}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
