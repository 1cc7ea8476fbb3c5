import { Table, Text, UnstyledButton } from "@mantine/core";
import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import { Swatch } from "../components/Swatch";
import { number } from "../words";

export type Row = Record<string, unknown>;

export interface Sorting {
  sort?: string;
  descending?: boolean;
}

export interface TableProps {
  title: string;
  columns: string[];
  /** What a reader sees for each column. */
  headings?: Record<string, string>;
  rows: Row[];
  sorting?: Sorting;
  onSort?: (sorting: Sorting) => void;
  isCurrent?: (row: Row) => boolean;
  /** Columns that are drawn in a way of their own. */
  cells?: Record<string, (row: Row) => ReactNode>;
}

// A few columns spread over the whole page are hard to read across.
const COLUMN_WIDTH = 220;
const LONGEST_ID = 40;
const GROUP_COLUMNS = ["cluster", "best_cluster"];

const isProse = (value: unknown) => typeof value === "string" && value.length > LONGEST_ID;

export function DataTable({ title, columns, headings, rows, sorting = {}, onSort, isCurrent, cells = {} }: TableProps) {
  const isNumeric = (column: string) => rows.some((row) => typeof row[column] === "number");
  const hasProse = rows.some((row) => Object.values(row).some(isProse));
  // The first column names the row, even where it is a number such as k.
  const alignments = columns.map((column, index) =>
    index > 0 && isNumeric(column) && !GROUP_COLUMNS.includes(column) ? "right" : "left",
  );
  return (
    // Focusable, so that the keyboard can scroll a wide table.
    <div className="table" role="group" aria-label={title} tabIndex={0}>
      <Table maw={hasProse ? undefined : columns.length * COLUMN_WIDTH} highlightOnHover verticalSpacing={6}>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column, index) => (
              <Heading
                key={column}
                column={column}
                text={headings?.[column] ?? column}
                align={alignments[index]}
                sorting={sorting}
                onSort={onSort}
              />
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, position) => (
            <Table.Tr key={position} aria-current={isCurrent?.(row)}>
              {columns.map((column, index) => (
                <Table.Td key={column} ta={alignments[index]}>
                  {Object.hasOwn(cells, column) ? cells[column]?.(row) : <Cell column={column} value={row[column]} />}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

interface HeadingProps extends Pick<TableProps, "onSort"> {
  column: string;
  text: string;
  align?: "left" | "right";
  sorting: Sorting;
}

function Heading({ column, text, align, sorting: { sort, descending }, onSort }: HeadingProps) {
  const sorted = sort === column;
  const direction = descending ? "descending" : "ascending";
  const Arrow = sorted ? (descending ? ArrowDown : ArrowUp) : ChevronsUpDown;
  // Up, then down, then back to the table's own order.
  const next = sorted && descending ? {} : { sort: column, descending: sorted };
  return (
    <Table.Th scope="col" ta={align} aria-sort={sorted ? direction : undefined}>
      {onSort ? (
        <UnstyledButton className="sort" onClick={() => onSort(next)}>
          {text}
          <Arrow size={13} />
        </UnstyledButton>
      ) : (
        text
      )}
    </Table.Th>
  );
}

function Cell({ column, value }: { column: string; value: unknown }) {
  if (value == null) {
    return (
      <Text span inherit c="dimmed" title="Undefined or missing">
        –
      </Text>
    );
  }
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "number") return <span className={isProse(value) ? "prose" : "id"}>{value as string}</span>;
  return (
    <span className="number">
      {GROUP_COLUMNS.includes(column) && <Swatch group={value} />}
      {number(value)}
    </span>
  );
}
