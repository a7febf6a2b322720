from django.db import models


class Customer(models.Model):
    name = models.CharField(max_length=80)
    email = models.EmailField(unique=True)
    credit = models.DecimalField(max_digits=10, decimal_places=2)

    def __str__(self):
        return self.name
