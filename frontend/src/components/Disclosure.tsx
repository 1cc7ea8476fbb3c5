import { Box, Button } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  label: string;
  /** What stands in for the detail until it is opened. */
  closed?: ReactNode;
  children: ReactNode;
}

/** Detail that opens on request. Nothing inside is made or fetched until then. */
export function Disclosure({ label, closed, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <div>
      <Button
        variant="subtle"
        size="compact-sm"
        ml={-8}
        h="auto"
        mih={26}
        styles={{ label: { whiteSpace: "normal", overflowWrap: "anywhere", textAlign: "left", lineHeight: 1.3 } }}
        aria-expanded={open}
        leftSection={open ? <ChevronDown size={16} /> : <ChevronRight size={16} />}
        onClick={() => setOpen(!open)}
      >
        {label}
      </Button>
      {open ? <Box mt="sm">{children}</Box> : closed}
    </div>
  );
}
