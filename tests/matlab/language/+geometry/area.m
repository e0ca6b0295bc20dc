function a = area(sides)
a = sides(1) * sides(2);
end
