-- Marks the menu's link to the section that the page is in.

function mark(link)
  if String.starts_with(page_url .. "/", HTML.get_attribute(link, "href")) then
    HTML.set_attribute(link, "aria-current", "page")
  end
end

Table.iter_values(mark, HTML.select(page, config["selector"]))
