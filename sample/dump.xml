<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10" xml:lang="en">
  <page>
    <title>Tide mill</title>
    <ns>0</ns>
    <revision>
      <text xml:space="preserve">{{Short description|Mill driven by the tide}}
A '''tide mill''' is a [[watermill|mill]] that the [[tide]]s drive.&lt;ref&gt;A note.&lt;/ref&gt;

== Working ==
[[File:Mill pond.jpg|thumb|A pond at low water]]
The rising tide fills a pond. The water then falls about {{convert|2|m|ft}} and turns the wheel.

[[Category:Mills]]</text>
    </revision>
  </page>
  <page>
    <title>Tidal mill</title>
    <ns>0</ns>
    <redirect title="Tide mill" />
    <revision>
      <text xml:space="preserve">#REDIRECT [[Tide mill]]</text>
    </revision>
  </page>
</mediawiki>
