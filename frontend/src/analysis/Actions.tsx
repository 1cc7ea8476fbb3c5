import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { CodeXml } from "lucide-react";
import { CodeDialog } from "./CodeDialog";
import { Downloads } from "./Downloads";

export function Actions() {
  const [showsCode, code] = useDisclosure();
  return (
    <>
      <Downloads />
      <Button variant="default" px={{ base: "xs", xs: "md" }} leftSection={<CodeXml size={16} />} onClick={code.open}>
        Show the code
      </Button>
      {showsCode && <CodeDialog onClose={code.close} />}
    </>
  );
}
