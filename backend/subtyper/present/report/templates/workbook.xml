<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set standard = "http://schemas.openxmlformats.org" %}
{% set main, relation = standard ~ "/spreadsheetml/2006/main", standard ~ "/officeDocument/2006/relationships" %}
{% set media = "application/vnd.openxmlformats-officedocument.spreadsheetml" %}
{% if part == "types" %}
<Types xmlns="{{ standard }}/package/2006/content-types">
  <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
  <Default Extension="xml" ContentType="application/xml"/>
  <Override PartName="/xl/workbook.xml" ContentType="{{ media }}.sheet.main+xml"/>
  <Override PartName="/xl/styles.xml" ContentType="{{ media }}.styles+xml"/>
  {% for name in names %}
  <Override PartName="/xl/worksheets/sheet{{ loop.index }}.xml" ContentType="{{ media }}.worksheet+xml"/>
  {% endfor %}
</Types>
{% elif part == "package" %}
<Relationships xmlns="{{ standard }}/package/2006/relationships">
  <Relationship Id="rId1" Type="{{ relation }}/officeDocument" Target="xl/workbook.xml"/>
</Relationships>
{% elif part == "book" %}
<workbook xmlns="{{ main }}" xmlns:r="{{ relation }}">
  <bookViews><workbookView/></bookViews>
  <sheets>
    {% for name in names %}
    <sheet name="{{ name }}" sheetId="{{ loop.index }}" r:id="rId{{ loop.index }}"/>
    {% endfor %}
  </sheets>
</workbook>
{% elif part == "relationships" %}
<Relationships xmlns="{{ standard }}/package/2006/relationships">
  {% for name in names %}
  <Relationship Id="rId{{ loop.index }}" Type="{{ relation }}/worksheet" Target="worksheets/sheet{{ loop.index }}.xml"/>
  {% endfor %}
  <Relationship Id="rId{{ names | length + 1 }}" Type="{{ relation }}/styles" Target="styles.xml"/>
</Relationships>
{% elif part == "styles" %}
<styleSheet xmlns="{{ main }}">
  <fonts count="2">
    <font><sz val="11"/><name val="Calibri"/></font>
    <font><b/><sz val="11"/><name val="Calibri"/></font>
  </fonts>
  <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
  <borders count="2">
    <border><left/><right/><top/><bottom/><diagonal/></border>
    <border><left/><right/><top/><bottom style="thin"><color auto="1"/></bottom><diagonal/></border>
  </borders>
  <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
  <cellXfs count="2">
    <xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
    <xf numFmtId="0" fontId="1" fillId="0" borderId="1" xfId="0" applyFont="1" applyBorder="1"/>
  </cellXfs>
  <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>
{% else %}
<worksheet xmlns="{{ main }}">
  <dimension ref="A1:{{ last }}"/>
  <sheetViews>
    <sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>
  </sheetViews>
  <cols>
    {% for width in widths %}
    <col min="{{ loop.index }}" max="{{ loop.index }}" width="{{ width }}" customWidth="1"/>
    {% endfor %}
  </cols>
  <sheetData><row r="1">
    {%- for letters, title in titles -%}
    <c r="{{ letters }}1" s="1" t="inlineStr"><is><t xml:space="preserve">{{ title | safe }}</t></is></c>
    {%- endfor -%}
  </row></sheetData>
  <autoFilter ref="A1:{{ last }}"/>
</worksheet>
{% endif %}
