import { Box, Button } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

/** Detail that opens on request. Nothing inside is made or fetched until then. */
export function Disclosure({ label, children }: { label: string; children: ReactNode }) {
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
      {open && <Box mt="sm">{children}</Box>}
    </div>
  );
}
