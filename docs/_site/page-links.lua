-- Pages link to each other's Markdown files, so that they also read well in the repository.
for _, link in ipairs(HTML.select(page, "main a[href]")) do
  local href = HTML.get_attribute(link, "href")
  if not href:find(":") then
    HTML.set_attribute(link, "href", (href:gsub("%.md$", ".html"):gsub("%.md#", ".html#")))
  end
end
